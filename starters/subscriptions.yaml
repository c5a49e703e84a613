version: 1
extends: subscriptions/world.yaml
