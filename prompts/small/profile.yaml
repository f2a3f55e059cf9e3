# For embedded models: every new token costs time, and a short list of calls is chosen from more surely.
maxCalls: 1
thought: none
without:
  [
    propose_rule,
    remember,
    edit_text,
    extract,
    write,
    select_text,
    inspect,
    reload,
    tabs,
    open_tab,
    save_memory,
    search_memory,
    forget_memory,
  ]
guide: true
explore: true
requireEvidence: true
builtInInstruments: false
