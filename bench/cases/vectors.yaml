artifact: vectors.cpp
dialect: c310
ranks: 1
parameters: {count: 8, rounds: 1}
args: [count, rounds]
