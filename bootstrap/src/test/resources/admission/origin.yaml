# Each plugin's parameters, and requests with what must become of them. See Cases for the format.
AlwaysPullImages:
  parameters: {}
  cases:
  - name: every container pulls
    create: {kind: Pod, spec: {initContainers: [{name: i, image: "quay.io/a:1", imagePullPolicy: Never}],
      containers: [{name: a, image: "quay.io/a:1", imagePullPolicy: Always}, {name: b, image: "quay.io/a:1"}]}}
    becomes: {/spec/initContainers/0/imagePullPolicy: Always, /spec/containers/1/imagePullPolicy: Always}
  - name: an ephemeral container pulls
    create: {kind: Pod}
    subresource: ephemeralcontainers
    update: {spec: {ephemeralContainers: [{name: debug, image: "quay.io/a:1"}]}}
    becomes: {/spec/ephemeralContainers/0/imagePullPolicy: Always}
  - name: an older pod cannot swap in a cached image
    create: {kind: Pod, spec: {automountServiceAccountToken: false}}
    update: {spec: {containers: [{name: app, image: "quay.io/private:1"}]}}
    denied: pull policy must be Always
  - name: an older pod can be relabelled
    create: {kind: Pod}
    update: {metadata: {labels: {a: b}}}

ClusterResourceOverride:
  parameters: {memoryRequestToLimitPercent: 50, limitCPUToMemoryPercent: 200, cpuRequestToLimitPercent: 25}
  cases:
  - name: the steps run in order, and overwrite
    create: {kind: Pod, spec: {containers: [{name: bare, image: quay.io/a},
      {name: a, image: quay.io/a, resources: {limits: {memory: 1Gi, cpu: 8}, requests: {cpu: 4}}}]}}
    becomes:
      /spec/containers/0/resources: {}
      /spec/containers/1/resources: {limits: {memory: 1Gi, cpu: "2"}, requests: {memory: 512Mi, cpu: 500m}}
  - name: init containers, rounding and floors
    create: {kind: Pod, spec: {initContainers: [
      {name: a, image: quay.io/a, resources: {limits: {memory: 101Mi}}},
      {name: b, image: quay.io/a, resources: {limits: {memory: 101M}}},
      {name: c, image: quay.io/a, resources: {limits: {memory: 1Mi}}},
      {name: d, image: quay.io/a, resources: {limits: {cpu: 300m}}},
      {name: e, image: quay.io/a, resources: {limits: {memory: 0.1Gi}}}]}}
    becomes:
      /spec/initContainers/0/resources/requests/memory: 50Mi
      /spec/initContainers/1/resources/requests/memory: 50M
      /spec/initContainers/2/resources/requests: {memory: 1Mi, cpu: 1m}
      /spec/initContainers/3/resources/requests: {cpu: 75m}
      /spec/initContainers/4/resources/limits/cpu: 200m
  - name: any value but true opts out
    namespace: {quota.openshift.io/cluster-resource-override-enabled: "no"}
    create: {kind: Pod, spec: {containers: [{name: a, image: quay.io/a, resources: {limits: {memory: 1Gi}}}]}}
    becomes: {/spec/containers/0/resources/requests: {memory: 1Gi}}

ExternalIPRanger:
  parameters: {externalIPNetworkCIDRs: [192.0.2.0/24, "!192.0.2.128/25", "2001:db8::/32"]}
  cases:
  - {name: no address, create: {kind: Service}}
  - {name: inside, create: {kind: Service, spec: {externalIPs: [192.0.2.5, "2001:db8::1"]}}}
  - {name: excluded, create: {kind: Service, spec: {externalIPs: [192.0.2.5, 192.0.2.200]}}, denied: "networks: 192.0.2.200"}
  - {name: outside, create: {kind: Service, spec: {externalIPs: [198.51.100.1]}}, denied: "networks: 198.51.100.1"}
  - {name: in disguise, create: {kind: Service, spec: {externalIPs: ["::ffff:192.0.2.200"]}}, denied: outside the allowed}
  - name: added later
    create: {kind: Service}
    update: {spec: {externalIPs: [192.0.2.200]}}
    denied: outside the allowed
  - name: an older Service can be relabelled
    create: {kind: Service, spec: {externalIPs: [192.0.2.200]}}
    update: {metadata: {labels: {a: b}}}

ImagePolicy:
  parameters:
    executionRules:
    - {name: trusted, matchRegistries: [quay.io, docker.io, "localhost:5000"], onResources: [{resource: pods}]}
    - {name: no-hub, reject: true, matchRegistries: [index.docker.io]}
    - {name: firm, reject: true, matchRegistries: ["localhost:5000"], ignoreNamespaceOverride: true}
  cases:
  - {name: permitted, create: {kind: Pod, spec: {containers: [{name: a, image: "Quay.io:443/a/b:1"}]}}}
  - {name: rejected, create: {kind: Pod, spec: {containers: [{name: a, image: "nginx:1.25"}]}}, denied: "allowed: nginx:1.25"}
  - {name: a path is no registry, create: {kind: Pod, spec: {containers: [{name: a, image: quay/io}]}}, denied: not allowed}
  - {name: unlisted, create: {kind: Pod, spec: {initContainers: [{name: i, image: quay.io.example.com/a}]}}, denied: not allowed}
  - name: a namespace may ignore a rule
    namespace: {alpha.image.policy.openshift.io/ignore-rules: "no-hub, firm"}
    create: {kind: Pod, spec: {containers: [{name: a, image: nginx}]}}
  - name: unless the rule forbids that
    namespace: {alpha.image.policy.openshift.io/ignore-rules: "no-hub, firm"}
    create: {kind: Pod, spec: {containers: [{name: a, image: "localhost:5000/a"}]}}
    denied: not allowed
  - name: ephemeral
    create: {kind: Pod}
    subresource: ephemeralcontainers
    update: {spec: {ephemeralContainers: [{name: debug, image: busybox}]}}
    denied: "allowed: busybox"

IngressAdmission:
  parameters: {}
  cases:
  - name: remove a host
    create: {kind: Ingress, spec: {rules: [{host: a.example.com}, {host: b.example.com}]}}
    update: {spec: {rules: [{host: b.example.com}]}}
  - name: add a host
    create: {kind: Ingress, spec: {rules: [{host: a.example.com}]}}
    update: {spec: {rules: [{host: a.example.com}, {host: b.example.com}]}}
    denied: cannot add a host

LimitPodHardAntiAffinityTopology:
  parameters: {}
  cases:
  - name: by host
    create: {kind: Pod, spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}}}
  - name: by zone
    create: {kind: Pod, spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone}]}}}}
    denied: only the topologyKey

OriginPodNodeEnvironment:
  parameters: {defaultNodeSelector: pool=shared}
  cases:
  - name: merged, and no offence to PodNodeConstraints
    as: developer
    namespace: {openshift.io/node-selector: "region=east, example.com/disk = ssd"}
    create: {kind: Pod, spec: {nodeSelector: {size: big}}}
    becomes: {/spec/nodeSelector: {region: east, example.com/disk: ssd, size: big}}
  - {name: the default, create: {kind: Pod}, becomes: {/spec/nodeSelector: {pool: shared}}}
  - {name: an empty annotation lifts it, namespace: {openshift.io/node-selector: ""}, create: {kind: Pod}, becomes: {/spec/nodeSelector: null}}
  - name: conflict
    namespace: {openshift.io/node-selector: region=east}
    create: {kind: Pod, spec: {nodeSelector: {region: west}}}
    denied: "the project's: region=east"
  - {name: malformed, namespace: {openshift.io/node-selector: "region!=east"}, create: {kind: Pod}, denied: not of the form}

PodNodeConstraints:
  parameters: {nodeSelectorLabelBlacklist: [region]}
  cases:
  - {name: an operator picks a node, create: {kind: Pod, spec: {nodeName: n1}}}
  - {name: a developer does not, as: developer, create: {kind: Pod, spec: {nodeName: n1}}, denied: setting nodeName}
  - {name: a reserved label, as: developer, create: {kind: Pod, spec: {nodeSelector: {region: east}}}, denied: selecting nodes by region}
  - {name: another label, as: developer, create: {kind: Pod, spec: {nodeSelector: {size: big}}}}
  - {name: in a template, as: developer, create: {kind: Deployment, spec: {template: {spec: {nodeName: n1}}}}, denied: setting nodeName}
  - {name: in a CronJob, as: developer, create: {kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {nodeName: n1}}}}}}, denied: setting nodeName}
  - {name: in a DaemonSet, as: developer, create: {kind: DaemonSet, spec: {template: {spec: {nodeSelector: {region: east}}}}}}
  - name: scaling what an operator placed
    as: developer
    create: {kind: Deployment, spec: {template: {spec: {nodeName: n1, nodeSelector: {region: east}}}}}
    update: {spec: {replicas: 2}}
  - name: the pod of what an operator placed
    as: system:serviceaccount:kube-system:replicaset-controller
    create: {kind: Pod, spec: {nodeName: n1, nodeSelector: {region: east}}}
  - name: our marks alone exempt nobody
    as: developer
    create: {kind: Pod, metadata: {annotations: {fleetwarden.dev/owner: RBACCatalog/fleet/x}}, spec: {nodeName: n1}}
    denied: setting nodeName

RestrictSubjectBindings:
  parameters:
    users: [alice, "'] || true || ['", "zoë\\"]
    groups: [sre]
    serviceaccounts: [{name: builder}, {name: deployer, namespace: ci}]
    namespaces: [monitoring]
  cases:
  - name: listed
    create: {kind: RoleBinding, subjects: [{kind: User, name: alice}, {kind: User, name: "zoë\\"}, {kind: Group, name: sre},
      {kind: User, name: "'] || true || ['"}, {kind: ServiceAccount, name: builder},
      {kind: ServiceAccount, name: deployer, namespace: ci}, {kind: ServiceAccount, name: any, namespace: monitoring}]}
  - {name: nobody, create: {kind: RoleBinding}}
  - {name: unlisted, create: {kind: RoleBinding, subjects: [{kind: User, name: bob}]}, denied: bound to User bob}
  - {name: a user is no group, create: {kind: RoleBinding, subjects: [{kind: Group, name: alice}]}, denied: bound to Group alice}
  - {name: from elsewhere, create: {kind: RoleBinding, subjects: [{kind: ServiceAccount, name: builder, namespace: ci}]}, denied: bound to}
  - name: an older subject may stay
    create: {kind: RoleBinding, subjects: [{kind: User, name: bob}]}
    update: {subjects: [{kind: User, name: bob}, {kind: User, name: alice}]}

RestrictedEndpointsAdmission:
  parameters: {restrictedCIDRs: [10.128.0.0/14]}
  cases:
  - {name: outside, as: developer, create: {kind: Endpoints, subsets: [{addresses: [{ip: 192.0.2.1}]}]}}
  - {name: empty, as: developer, create: {kind: Endpoints}}
  - {name: a pod, as: developer, create: {kind: Endpoints, subsets: [{notReadyAddresses: [{ip: 10.128.0.5}]}]}, denied: endpoints/restricted}
  - {name: with permission, create: {kind: Endpoints, subsets: [{addresses: [{ip: 10.128.0.5}]}]}}
  - {name: a slice outside, as: developer, create: {kind: EndpointSlice, endpoints: [{addresses: [192.0.2.1]}]}}
  - {name: an empty slice, as: developer, create: {kind: EndpointSlice}}
  - {name: a slice of pods, as: developer, create: {kind: EndpointSlice, endpoints: [{addresses: [10.128.0.5]}]}, denied: endpoints/restricted}
  - name: the controller
    as: system:serviceaccount:kube-system:endpointslice-controller
    create: {kind: EndpointSlice, endpoints: [{addresses: [10.128.0.5]}]}
  - name: unchanged
    as: developer
    create: {kind: Endpoints, subsets: [{addresses: [{ip: 10.128.0.5}]}]}
    update: {metadata: {labels: {a: b}}}
  - name: changed
    as: developer
    create: {kind: Endpoints, subsets: [{addresses: [{ip: 10.128.0.5}]}]}
    update: {subsets: [{addresses: [{ip: 10.128.0.6}]}]}
    denied: endpoints/restricted

RouteHostAllocation:
  parameters: {suffix: apps.example.com}
  cases:
  - name: allocated
    as: developer
    create: {kind: Route, metadata: {name: my.web}}
    becomes: {/spec/host: my-web-NAMESPACE.apps.example.com, /metadata/annotations/openshift.io~1host.generated: "true"}
  - {name: wildcard, create: {kind: Route, spec: {wildcardPolicy: Subdomain}}, becomes: {/spec/host: null}}
  - {name: too long, create: {kind: Route, metadata: {name: a123456789b123456789c123456789d123456789e123456789f123456789}}, denied: 63 between dots, needsMutation: true}
  - {name: chosen, as: developer, create: {kind: Route, spec: {host: shop.example.com}}, denied: routes/custom-host}
  - {name: chosen with permission, create: {kind: Route, spec: {host: shop.example.com}}, becomes: {/spec/host: shop.example.com}}
  - name: kept when an update leaves it out
    as: developer
    create: {kind: Route, spec: {host: shop.example.com}}
    update: {spec: {host: null}}
    becomes: {/spec/host: shop.example.com}

RunOnceDuration:
  parameters: {activeDeadlineSecondsLimit: 600}
  cases:
  - {name: unset, create: {kind: Pod, spec: {restartPolicy: Never}}, becomes: {/spec/activeDeadlineSeconds: 600}}
  - {name: shorter, create: {kind: Pod, spec: {restartPolicy: Never, activeDeadlineSeconds: 60}}, becomes: {/spec/activeDeadlineSeconds: 60}}
  - {name: longer, create: {kind: Pod, spec: {restartPolicy: OnFailure, activeDeadlineSeconds: 601}}, becomes: {/spec/activeDeadlineSeconds: 600}}
  - {name: a server, create: {kind: Pod}, becomes: {/spec/activeDeadlineSeconds: null}}
  - name: the namespace's limit wins, though larger
    namespace: {openshift.io/active-deadline-seconds-override: "2000000"}
    create: {kind: Pod, spec: {restartPolicy: Never}}
    becomes: {/spec/activeDeadlineSeconds: 2000000}
  - name: malformed
    namespace: {openshift.io/active-deadline-seconds-override: soon}
    create: {kind: Pod, spec: {restartPolicy: Never}}
    denied: not a positive number

SecurityContextConstraint:
  parameters: {}
  cases:
  - name: defaults
    create: {kind: Pod, spec: {initContainers: [{name: i, image: quay.io/a, securityContext: {capabilities: {drop: [NET_RAW, KILL]}}}]}}
    becomes:
      /metadata/annotations/openshift.io~1scc: restricted
      /spec/securityContext: {fsGroup: 1000010000, seLinuxOptions: {level: "s0:c3,c2"}}
      /spec/containers/0/securityContext: {runAsUser: 1000010000, capabilities: {drop: [KILL, MKNOD, SETGID, SETUID]}}
      /spec/initContainers/0/securityContext: {runAsUser: 1000010000, capabilities: {drop: [NET_RAW, KILL, MKNOD, SETGID, SETUID]}}
  - name: the end of the range, and the level in another order
    create: {kind: Pod, spec: {securityContext: {runAsUser: 1000019999, seLinuxOptions: {level: "s0:c2,c3"}}}}
    becomes: {/spec/containers/0/securityContext/runAsUser: null}
  - {name: past the range, create: {kind: Pod, spec: {securityContext: {runAsUser: 1000020000}}}, denied: from 1000010000 to 1000019999}
  - {name: root, create: {kind: Pod, spec: {initContainers: [{name: i, image: quay.io/a, securityContext: {runAsUser: 0}}]}}, denied: runAsUser must}
  - {name: privileged, create: {kind: Pod, spec: {containers: [{name: a, image: quay.io/a, securityContext: {privileged: true}}]}}, denied: privileged and}
  - {name: a capability, create: {kind: Pod, spec: {containers: [{name: a, image: quay.io/a, securityContext: {capabilities: {add: [NET_ADMIN]}}}]}}, denied: add no capability}
  - {name: host processes, create: {kind: Pod, spec: {hostPID: true}}, denied: "the host's"}
  - {name: a host port, create: {kind: Pod, spec: {containers: [{name: a, image: quay.io/a, ports: [{containerPort: 80, hostPort: 80}]}]}}, denied: "the host's"}
  - {name: a host path, create: {kind: Pod, spec: {volumes: [{name: v, hostPath: {path: /}}]}}, denied: types of volume}
  - {name: a scratch volume, create: {kind: Pod, spec: {volumes: [{name: v, emptyDir: {}}]}}}
  - {name: another group, create: {kind: Pod, spec: {securityContext: {fsGroup: 5}}}, denied: fsGroup must be 1000010000}
  - {name: another level, create: {kind: Pod, spec: {securityContext: {seLinuxOptions: {level: "s0:c1,c0"}}}}, denied: only the level}
  - {name: a type, create: {kind: Pod, spec: {containers: [{name: a, image: quay.io/a, securityContext: {seLinuxOptions: {type: spc_t}}}]}}, denied: only the level}
  - {name: unallocated, namespace: {openshift.io/sa.scc.uid-range: null}, create: {kind: Pod}, denied: a ProjectPolicy sets them}
  - {name: a range by its ends, namespace: {openshift.io/sa.scc.uid-range: 5000-5009}, create: {kind: Pod, spec: {securityContext: {runAsUser: 5009}}}}
  - name: an ephemeral container's defaults
    create: {kind: Pod}
    subresource: ephemeralcontainers
    update: {spec: {ephemeralContainers: [{name: debug, image: quay.io/a}]}}
    becomes: {/spec/ephemeralContainers/0/securityContext/runAsUser: 1000010000}
  - name: an ephemeral root
    create: {kind: Pod}
    subresource: ephemeralcontainers
    update: {spec: {ephemeralContainers: [{name: debug, image: quay.io/a, securityContext: {runAsUser: 0}}]}}
    denied: runAsUser must
  - {name: kube-* is exempt, prefix: kube, create: {kind: Pod, spec: {hostPID: true}}, becomes: {/spec/securityContext: {}}}
  - {name: openshift-* is exempt, prefix: openshift, create: {kind: Pod, spec: {hostPID: true}}, becomes: {/spec/securityContext: {}}}
