# The host is that of SANDLOT_PUBLIC_URL. The annotations are ingress-nginx's: set up any other controller as
# docs/team.md says of a TLS proxy.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: sandlot
  annotations:
    # A retry would hide a fault from the agent, or make its call twice.
    nginx.ingress.kubernetes.io/proxy-next-upstream: "off"
    # A world's URLs hold its pass.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    nginx.ingress.kubernetes.io/proxy-body-size: 16m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
spec:
  tls:
    - hosts: [sandlot.example.com]
      secretName: sandlot-tls
  rules:
    - host: sandlot.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: sandlot
                port: {name: http}
