# Has each kind of operation that `sandlot generate` tells apart: the five of a collection, a nested resource that takes
# a form, one with no field of free text, a singleton, an action, and a read that belongs to no resource.
openapi: 3.0.3
info: {title: Shop, version: "1"}
security: [{key: []}]
paths:
  /customers:
    get:
      operationId: listCustomers
      responses:
        "200":
          description: All
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Customer"}}}}
    post:
      operationId: createCustomer
      requestBody: {content: &customer {application/json: {schema: {$ref: "#/components/schemas/Customer"}}}}
      responses: {"201": {description: It, content: *customer}}
  /customers/{id}:
    parameters: [&id {name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getCustomer
      responses: {"200": {description: It, content: *customer}}
    patch:
      operationId: updateCustomer
      requestBody: {content: *customer}
      responses: {"200": {description: It, content: *customer}}
    delete:
      operationId: deleteCustomer
      responses: {"204": {description: Gone}}
  /customers/{id}/suspend:
    parameters: [*id]
    post:
      operationId: suspendCustomer
      summary: Suspends a customer.
      responses: {"204": {description: Done}}
  /customers/{id}/notes:
    parameters: [*id]
    post:
      operationId: addNote
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses: {"201": {description: It, content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}}
  /orders:
    post:
      operationId: createOrder
      requestBody: {content: &order {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses: {"201": {description: It, content: *order}}
  /orders/{number}:
    parameters: [{name: number, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getOrder
      responses: {"200": {description: It, content: *order}}
  /settings:
    get:
      operationId: getSettings
      responses: {"200": {description: It, content: &settings {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}}
    put:
      operationId: putSettings
      requestBody: {content: *settings}
      responses: {"200": {description: It, content: *settings}}
  /ping:
    get:
      operationId: ping
      responses: {"204": {description: Up}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  schemas:
    Customer:
      type: object
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        city: {type: string}
        tier: {type: string, enum: [basic, gold]}
    Note:
      type: object
      required: [text]
      properties:
        id: {type: integer, readOnly: true}
        text: {type: string}
    Order:
      type: object
      required: [customer_id, quantity]
      properties:
        number: {type: integer, readOnly: true}
        customer_id: {type: string}
        quantity: {type: integer, minimum: 1}
    Settings:
      type: object
      required: [title]
      properties:
        title: {type: string}
