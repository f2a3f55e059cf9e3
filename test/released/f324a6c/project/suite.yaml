tasks:
  - { name: greet, task: Say hello., url: "http://127.0.0.1:21873", expect: { answer: Hello } }
