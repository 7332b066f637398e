"""The six intermediate representations: plain data, no behaviour."""
