nominalX "North", "East", "South", "West"
bar [20, 35, 30, 27], [25, 32, 34, 20], [12, 28, 15, 31]
legend "Apples", "Pears", "Plums"
title "Harvest by region"
ylabel "tonnes"
