# Health for every Fleetwarden kind. Merge this into Argo CD's ConfigMap argocd-cm.
data:
  resource.customizations: |
    "fleetwarden.dev/*":
      health.lua: |
        if obj.spec ~= nil and obj.spec.suspend then
          return {status = "Suspended", message = "spec.suspend is set"}
        end
        local waiting = {status = "Progressing", message = "Waiting for Fleetwarden"}
        if obj.status == nil or obj.status.observedGeneration ~= obj.metadata.generation then
          return waiting
        end
        local conditions = {}
        for _, condition in ipairs(obj.status.conditions or {}) do
          conditions[condition.type] = condition
        end
        local ready = conditions.Ready
        if ready == nil then
          return waiting
        end
        -- These are retried, but a sync should not wait for them.
        local broken = {
          Failed = true, Exhausted = true, Unreachable = true, Unauthorized = true, Denied = true,
          Expired = true, InvalidSecret = true, IssuerUnavailable = true
        }
        local status = "Progressing"
        if ready.status == "True" then
          status = "Healthy"
        elseif broken[ready.reason] or (conditions.Stalled ~= nil and conditions.Stalled.status == "True") then
          status = "Degraded"
        end
        return {status = status, message = ready.message}
