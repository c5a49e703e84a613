# Unlike the starter's API in every way that a task must convey: a key in a header, envelopes, numeric ids, a nested
# resource, a required field beside the label, and operations with no id.
openapi: 3.0.3
info: {title: Help desk, version: "1"}
security: [{key: []}]
paths:
  /cases:
    get:
      responses:
        "200":
          description: The cases
          content:
            application/json:
              schema: {type: object, properties: {cases: {type: array, items: {$ref: "#/components/schemas/Case"}}}}
    post:
      requestBody: {required: true, content: &case {application/json: {schema: {$ref: "#/components/schemas/Wrapped"}}}}
      responses: {"201": {description: The case, content: *case}}
  /cases/{id}:
    parameters: [&id {name: id, in: path, required: true, schema: {type: integer}}]
    get:
      responses: {"200": {description: The case, content: *case}}
    delete:
      responses: {"204": {description: Deleted}}
  /cases/{id}/notes:
    parameters: [*id]
    post:
      operationId: addNote
      requestBody: {required: true, content: &note {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses: {"201": {description: The note, content: *note}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Api-Key}
  schemas:
    Wrapped: {type: object, required: [case], properties: {case: {$ref: "#/components/schemas/Case"}}}
    Case:
      type: object
      required: [subject, priority]
      properties:
        id: {type: integer, readOnly: true}
        priority: {type: string, enum: [low, high]}
        subject: {type: string}
    Note:
      type: object
      required: [text]
      properties:
        id: {type: integer, readOnly: true}
        text: {type: string}
