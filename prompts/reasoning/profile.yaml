# A fixed thought before each call.
maxCalls: 1
thought: required
