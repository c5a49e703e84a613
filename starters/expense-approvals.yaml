version: 1
extends: expense-approvals/world.yaml
