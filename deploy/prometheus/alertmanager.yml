# Mails every alert. Put in your own addresses, mail server and password.
route:
  receiver: operator
  group_by: [alertname]

receivers:
  - name: operator
    email_configs:
      - to: you@example.com
        from: alerts@example.com
        smarthost: smtp.example.com:465
        require_tls: false # port 465 is TLS from the start; remove this line for port 587
        auth_username: alerts@example.com
        auth_password: change-me
        send_resolved: true
