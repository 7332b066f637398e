# HCOMM's entries as -DBUILD_SK_FUNC -DSK_FUNC_ID=k builds them: the only argument points to the others, as a C struct.
version: 1
id: hcomm-c220-crossnode-packed/v1
extends: hcomm-c220-crossnode/v1
description: The entries of hcomm-c220-crossnode/v1 that take their arguments as one struct

parameters:
  function_id: {default: 1, min: 1, description: SK_FUNC_ID}

derived:
  packs_arguments: true
  host_entry: aiv_${symbol}_cn_${c_type}_${function_id}

args:
  - {name: args, address: argument_block}
