-- Format 1 of a results folder. docs/results.md describes it.
CREATE TABLE study (
    seed INTEGER NOT NULL,
    fast_forward INTEGER NOT NULL,
    title TEXT NOT NULL
);
CREATE TABLE sessions (
    started TEXT NOT NULL,
    versions TEXT NOT NULL
);
CREATE TABLE functions (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    code TEXT NOT NULL,
    name TEXT NOT NULL,
    maximise INTEGER NOT NULL
);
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
CREATE TABLE failures (
    series INTEGER NOT NULL REFERENCES series,
    run INTEGER NOT NULL,
    cause TEXT NOT NULL,
    UNIQUE (series, run)
);
