"""Files of sentence pairs, in and out. `registry` lists the formats; `reading` is the way in."""
