# A kind of parameter, with a default that must not count as drift.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: palettes.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Palette, plural: palettes}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              colours: {type: array, items: {type: string}}
              finish: {type: string, default: matt}
