# The host is that of SANDLOT_PUBLIC_URL. Have your controller pass WebSockets and bodies of 16 MiB.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: sandlot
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
