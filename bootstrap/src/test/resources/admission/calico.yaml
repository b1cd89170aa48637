# Requests, and what the calico bundle must make of them. See Cases for the format.
- name: no spec at all
  create: {kind: NetworkPolicy}
  becomes: {/spec/types: [Ingress], /spec/tier: default, /metadata/labels: {projectcalico.org/tier: default}}
- name: both lists, and an empty tier
  create: {kind: GlobalNetworkPolicy, spec: {tier: "", ingress: [{action: Allow}], egress: [{action: Allow}]}}
  becomes: {/spec/types: [Ingress, Egress], /spec/tier: default, /metadata/labels: {projectcalico.org/tier: default}}
- name: egress alone, and a wrong label
  create: {kind: StagedNetworkPolicy, metadata: {labels: {a: b, projectcalico.org/tier: x}}, spec: {tier: sec, ingress: [], egress: [{action: Allow}]}}
  becomes: {/spec/types: [Egress], /metadata/labels: {a: b, projectcalico.org/tier: sec}}
- name: types that are given stay
  create: {kind: StagedGlobalNetworkPolicy, spec: {types: [Egress], ingress: [{action: Allow}]}}
  becomes: {/spec/types: [Egress], /metadata/labels: {projectcalico.org/tier: default}}
- name: on update too
  create: {kind: NetworkPolicy, spec: {types: [Ingress]}}
  update: {spec: {types: null, egress: [{action: Allow}]}}
  becomes: {/spec/types: [Egress]}
- name: Kubernetes' own rule for egress alone, and no tier
  create: {kind: StagedKubernetesNetworkPolicy, spec: {egress: [{}]}}
  becomes: {/spec/policyTypes: [Ingress, Egress], /metadata/labels: null}
- name: Kubernetes' own rule for no rules
  create: {kind: StagedKubernetesNetworkPolicy, spec: {}}
  becomes: {/spec/policyTypes: [Ingress]}
