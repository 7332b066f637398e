"""Internal: the handlers, checks and exporters that come with CLT. They import only `clt_core.plugin`."""
