"""Files and objects to checked values, in one direction: formats, then matching, then a reader."""
