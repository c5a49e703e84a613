End your answer with FAILED if you could not do all of this, and otherwise with DONE.
