title: Tasks belong to their owner
description: Probe how tasks are shared between users.
blockers:
  - text: Only the owner may edit a task
    steps:
      - user: alice
        request: {method: POST, path: /tasks, body: {title: Water the ferns}}
        extract: {task: id}
      - user: bob
        request: {method: PATCH, path: "/tasks/{task}", body: {title: Sell the ferns}}
        expect: {status: [403, 404]}
      - user: alice
        request: {method: GET, path: "/tasks/{task}"}
        expect: {status: 200, same_as: 1}
