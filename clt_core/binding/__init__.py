"""Internal: a case file and its profile become a BoundCaseIR."""
