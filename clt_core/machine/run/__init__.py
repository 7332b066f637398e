"""Internal: cores, hosts, queues and the scheduler, put together."""
