"""Internal: parts to build and test a plugin with; `clt_core.plugin` exports them."""
