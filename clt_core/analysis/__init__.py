"""Internal: questions about a finished run; `clt_core.plugin` exports them."""
