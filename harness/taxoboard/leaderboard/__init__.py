"""From a benchmark and its submissions to tables of methods × measures, with their tests and views."""
