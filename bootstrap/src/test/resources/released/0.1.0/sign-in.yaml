# The sign-in of zoë. It is made up: its token and her {SHA} password hash are all zero bytes.
apiVersion: v1
data:
  checkedAt: MjAyNi0xMi0yNVQxNTo1NTowMFo=
  code: c2hhMjU2fkhpaGh0Vk9kdHk0V2ZhM2hnckRTWGd1LXdRV25KTVZpTUVUcDlHVXByd2s=
  evidence: aG80enpvRGd5c01mTVdpenJ3elYwdXQvdW1rOTRWaWFLby9LMGVMcU9za2ExUE9JQXB6MXNsOXdQNU9yMDVOTUFNTDdRQjZORERhZ0NqdVlpZz09
  expiresAt: MjEyNi0wMS0wMVQwOTowMDowMFo=
  groups: ''
  name: c2hhMjU2fkR3QnpoYmI1MUxmdXNuU0dCYV9ocVlTZ283LWo4QlRRbmlwNFRPbmx6Um8=
  provider: aHRwYXNzd2Q=
  recheckClaimedUntil: MTk3MC0wMS0wMVQwMDowMDowMFo=
  user: em/Dqw==
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: fleetwarden
  name: session-0f007385b6f9d4b7eeb2748605afe1a984a0a3bfa3f014d09e2a784ce9e5cd1a
type: fleetwarden.dev/session
