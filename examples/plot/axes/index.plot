var (
	Axis1 Axis1
	Axis2 Axis2
)

run(1, 2)
