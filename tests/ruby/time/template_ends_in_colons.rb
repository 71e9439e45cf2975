time = Time.at(0, in: "-03:04:05")
p time.strftime("%H%:"), time.strftime("%::"), time.strftime("%z %:z %::z %:::z %_10z %-z")
