openapi: 3.0.3
info: {title: Tickets, version: "1"}
security: [{key: []}]
paths:
  /tickets:
    post:
      requestBody:
        content: &ticket
          application/json:
            schema: {$ref: "#/components/schemas/Ticket"}
      responses:
        "201": {description: Made, content: *ticket}
  /tickets/{id}:
    get:
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: Found, content: *ticket}
components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  schemas:
    Ticket:
      type: object
      required: [id, subject]
      properties:
        id: {type: string, readOnly: true}
        created_at: {type: string, format: date-time, readOnly: true}
        subject: {type: string, maxLength: 200}
        priority: {type: string, enum: [low, normal, high]}
        amount: {type: integer, minimum: 0}
        requester: {type: string, format: email}
        tags: {type: array, items: {type: string}}
