always:
  cluster: [{apiGroups: [""], resources: [namespaces], verbs: [get]}]
  crds: [a.b]
  system: [{apiGroups: [""], resources: [x], verbs: [get]}]
  fleet: [{apiGroups: [""], resources: [y], verbs: [get]}]
