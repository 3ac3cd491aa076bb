-- A results folder of format 1. Never edit this: every later release must open it.
PRAGMA application_id = 1768908908;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    series INTEGER NOT NULL REFERENCES series,
    algorithm TEXT NOT NULL,
    algorithm_spec TEXT NOT NULL,
    problem TEXT NOT NULL,
    problem_spec TEXT NOT NULL,
    runs INTEGER NOT NULL,
    UNIQUE (algorithm, problem)
);
INSERT INTO "cells" VALUES(1,1,'reset','reset','jump:n=5,k=2','jump:n=5,k=2',2);
INSERT INTO "cells" VALUES(2,2,'ea','ea','jump:n=5,k=2','jump:n=5,k=2',2);
CREATE TABLE failures (
    series INTEGER NOT NULL REFERENCES series,
    run INTEGER NOT NULL,
    cause TEXT NOT NULL,
    UNIQUE (series, run)
);
CREATE TABLE functions (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    code TEXT NOT NULL,
    name TEXT NOT NULL,
    maximise INTEGER NOT NULL
);
INSERT INTO "functions" VALUES(3001,'jump:k=2,stop_at=None,target=None','cpython-311 100e9350ad2b83553026 dee0e838675fa27801e4','jump_k2',1);
CREATE TABLE runs (
    series INTEGER NOT NULL REFERENCES series,
    run INTEGER NOT NULL,
    n INTEGER NOT NULL,
    instance INTEGER NOT NULL,
    budget INTEGER NOT NULL,
    evaluations INTEGER NOT NULL,
    generations INTEGER NOT NULL,
    best REAL NOT NULL,
    solved INTEGER NOT NULL,
    seconds REAL NOT NULL,
    raw_first REAL,
    raw_best REAL,
    raw_target REAL,
    best_at INTEGER NOT NULL,
    x BLOB,
    log BLOB,
    UNIQUE (series, run)
);
INSERT INTO "runs" VALUES(1,1,5,1,40,40,12,5.0,0,2.11535999824263853952e-04,1.0,5.0,7.0,2,X'98',X'0100000000000000000000000000F03F000000000000F87F000000000000F87F000000000000F87F02000000000000000000000000001440000000000000F03F9A9999999999C93F000000000000F03F2800000000000000000000000000F03F4D458AD69F0B0640A46A3B45E6A2E13F78EED1F18B39D73F');
INSERT INTO "runs" VALUES(2,2,5,1,40,16,15,7.0,1,6.40660000499337911605e-05,5.0,7.0,7.0,16,X'F8',X'01000000000000000000000000001440000000000000F87F000000000000F87F000000000000F87F10000000000000000000000000001C40000000000000F03F9A9999999999C93F000000000000F87F');
INSERT INTO "runs" VALUES(2,1,5,1,40,28,27,7.0,1,3.43321999935142230242e-04,5.0,7.0,7.0,28,X'F8',X'01000000000000000000000000001440000000000000F87F000000000000F87F000000000000F87F1C000000000000000000000000001C40000000000000F03F9A9999999999C93F000000000000F87F');
INSERT INTO "runs" VALUES(1,2,5,1,40,15,6,7.0,1,5.94580001234135124832e-05,5.0,7.0,7.0,15,X'F8',X'01000000000000000000000000001440000000000000F87F000000000000F87F000000000000F87F0F000000000000000000000000001C403E7FA426748FFA3F65FFE91E903FD53FF139822ADF46E33F');
CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    function INTEGER NOT NULL REFERENCES functions,
    algorithm_key TEXT NOT NULL,
    algorithm_code TEXT NOT NULL,
    algorithm_settings TEXT NOT NULL,
    problem_key TEXT NOT NULL,
    problem_code TEXT NOT NULL,
    problem_settings TEXT NOT NULL,
    budget_key TEXT NOT NULL
);
INSERT INTO "series" VALUES(1,3001,'reset:F=1.5,best_mutant=compete,charge_copies=True,parent_copies=drop,start_ones=None,stop=hit,zero_flips=allow','cpython-311 47fb534d0e68faf98a78 74b287ea111784994ad4','{"F": 1.5, "zero_flips": "allow", "charge_copies": true, "best_mutant": "compete", "parent_copies": "drop", "stop": "hit", "start_ones": null}','jump:k=2,n=5,stop_at=None,target=None','cpython-311 100e9350ad2b83553026 dee0e838675fa27801e4','{"n": 5, "k": 2, "target": null, "stop_at": null}','40');
INSERT INTO "series" VALUES(2,3001,'ea:best_mutant=compete,charge_copies=True,offspring=1,parent_copies=drop,rate=0.2,start_ones=None,stop=hit,strict=False,zero_flips=allow','cpython-311 1d5d44442cfec832953a d07a33d8c0eec38710d5','{"rate": 0.2, "offspring": 1, "strict": false, "zero_flips": "allow", "charge_copies": true, "best_mutant": "compete", "parent_copies": "drop", "stop": "hit", "start_ones": null}','jump:k=2,n=5,stop_at=None,target=None','cpython-311 100e9350ad2b83553026 dee0e838675fa27801e4','{"n": 5, "k": 2, "target": null, "stop_at": null}','40');
CREATE TABLE sessions (
    started TEXT NOT NULL,
    versions TEXT NOT NULL
);
INSERT INTO "sessions" VALUES('2027-01-02T13:21:00+00:00','{"ioh": "0.4.2", "ioh-lambda": "0.1.0", "numba": "0.68.1", "numpy": "2.4.6", "python": "3.11.7"}');
CREATE TABLE study (
    seed INTEGER NOT NULL,
    fast_forward INTEGER NOT NULL,
    title TEXT NOT NULL
);
INSERT INTO "study" VALUES(1,1,'');
COMMIT;
