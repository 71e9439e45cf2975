jobs = SizedQueue.new(2)
lock = Mutex.new
total = 0
workers = Array.new(3) do
  Thread.new do
    while (job = jobs.pop)
      lock.synchronize do
        seen = total
        Thread.pass
        total = seen + job
      end
    end
  end
end
1.upto(100) { |job| jobs << job }
jobs.close
workers.each(&:join)
p total, Queue.new.pop(timeout: 0.001)
