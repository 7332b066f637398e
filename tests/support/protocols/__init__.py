"""Generated synchronisation protocols, with a brute-force interpreter that shares no code with CLT."""
