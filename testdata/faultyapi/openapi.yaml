openapi: 3.0.3
info: {title: Faulty API, version: "1"}
security: [{token: []}]
paths:
  /tasks:
    post:
      requestBody: {$ref: "#/components/requestBodies/Task"}
      responses:
        "201": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Error"}
  /tasks/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      requestBody: {$ref: "#/components/requestBodies/Task"}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Error"}
  /payments:
    post:
      parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties:
                amount: {type: integer, minimum: 1, maximum: 1000000}
      responses:
        2XX:
          description: The payment
          content:
            application/json:
              schema: {type: object, required: [id, amount]}
        default: {$ref: "#/components/responses/Error"}
  /account:
    get:
      responses:
        "200":
          description: What the user has been charged
          content:
            application/json:
              schema: {type: object, required: [charged]}
  /counters:
    post:
      responses:
        "201": {$ref: "#/components/responses/Counter"}
  /counters/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      responses:
        "200": {$ref: "#/components/responses/Counter"}
  /counters/{id}/increments:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      responses:
        "200": {$ref: "#/components/responses/Counter"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
  requestBodies:
    Task:
      content:
        application/json:
          schema:
            type: object
            required: [title]
            properties:
              title: {type: string, minLength: 1, maxLength: 100}
  responses:
    Task:
      description: A task
      content:
        application/json:
          schema:
            type: object
            required: [id, owner, title]
            properties:
              id: {type: integer}
              owner: {type: string}
              title: {type: string}
    Counter:
      description: A counter
      content:
        application/json:
          schema: {type: object, required: [id, value]}
    Error:
      description: Why the request was refused
      content:
        application/json:
          schema: {type: object, required: [error]}
