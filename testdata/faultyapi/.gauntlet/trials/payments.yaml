title: Payments are charged as agreed
description: Probe how payments are made.
blockers:
  - text: A retried payment is charged once
    steps:
      - name: first
        user: alice
        request: &payment
          method: POST
          path: /payments
          headers: {Idempotency-Key: "ferns-{unique}"}
          body: {amount: 4321}
        expect: {status: 201}
      - name: before
        user: alice
        request: {method: GET, path: /account}
      - user: alice
        request: *payment
        repeat: 2
        expect: {status: 2xx, same_as: first}
      - user: alice
        request: {method: GET, path: /account}
        expect:
          json: {charged: {same_as: before}}
