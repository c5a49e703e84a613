# Make the secret first, as docs/deploy.md shows. Then: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sandlot
resources:
  - sandlot.yaml
  - ingress.yaml
  # Leave these out if you have managed ones, and change the URLs in sandlot.yaml.
  - postgres.yaml
  - redis.yaml
images:
  - name: sandlot
    newName: registry.example.com/sandlot
    newTag: 0.1.0
configMapGenerator:
  # Any variable of .env.example that is no secret.
  - name: sandlot
    literals:
      - SANDLOT_PUBLIC_URL=https://sandlot.example.com
      # Time for the ingress to hear that a pod is going.
      - SANDLOT_DRAIN_DELAY=5s
      - SANDLOT_DRAIN_TIMEOUT=20s
