"""From a case file and its profile to BoundCaseIR."""
