# Removing any variable of an object of any size keeps the others, and their order.
agrees = [1, 2, 3, 4, 7, 8, 9, 20, 520].map do |count|
  [0, count / 2, count - 2, count - 1].select { it >= 0 }.all? do |removed|
    object = Class.new.new
    model = Array.new(count) { [:"@v#{it}", "value #{it}"] }.to_h
    model.each { |name, value| object.instance_variable_set(name, value) }
    name = :"@v#{removed}"
    3.times.all? do |round|
      is_same = object.remove_instance_variable(name) == model.delete(name)
      object.instance_variable_set(name, model[name] = "again #{round}") if round < 2
      is_same && object.instance_variables.map { [it, object.instance_variable_get(it)] } == model.to_a
    end
  end
end
p agrees
