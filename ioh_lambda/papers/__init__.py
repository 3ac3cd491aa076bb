"""The experiments of the two papers. Their runs are the ordinary study files in `studies/`."""
