title: Counters count
description: Probe how counters are changed.
blockers:
  - text: No increment is lost under a race
    steps:
      - user: alice
        request: {method: POST, path: /counters}
        extract: {counter: id}
      - user: alice
        request: {method: POST, path: "/counters/{counter}/increments"}
        repeat: 10
        parallel: true
        expect: {status: 200}
      - user: alice
        request: {method: GET, path: "/counters/{counter}"}
        expect:
          json: {value: 10}
