"""JSON Schemas for every file that CLT reads or writes."""
