version: 1
extends: inbox-assistant/world.yaml
