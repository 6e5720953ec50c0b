! Bodies pull on each other by gravity. The loops are OpenACC's, which GCC compiles to PTX. The forces cancel in pairs,
! so the total momentum must stay what it was.
!
!     eval "$(heddle env)"
!     gfortran -O2 -fopenacc -foffload=nvptx-none -foffload-options=-lm -no-pie orbits.f90 -o orbits
!     ./orbits
program orbits
    use openacc
    implicit none
    integer, parameter :: bodies = 1024, steps = 20
    real(8), parameter :: dt = 1d-3, softening = 1d-2
    real(8) :: place(bodies, 3), speed(bodies, 3), dx, dy, dz, ax, ay, az, pull, energy, drift
    integer :: i, j, step

    if (acc_get_device_type() /= acc_device_nvidia) &
        error stop 'OpenACC found no CUDA device; start this program with `heddle run`'
    call random_init(repeatable=.true., image_distinct=.false.)
    call random_number(place)
    speed = 0

    !$acc data copy(place, speed)
    do step = 1, steps
        !$acc parallel loop gang vector private(dx, dy, dz, ax, ay, az, pull)
        do i = 1, bodies
            ax = 0
            ay = 0
            az = 0
            !$acc loop seq
            do j = 1, bodies
                dx = place(j, 1) - place(i, 1)
                dy = place(j, 2) - place(i, 2)
                dz = place(j, 3) - place(i, 3)
                pull = 1 / (bodies * sqrt(dx**2 + dy**2 + dz**2 + softening)**3)
                ax = ax + pull * dx
                ay = ay + pull * dy
                az = az + pull * dz
            end do
            speed(i, 1) = speed(i, 1) + dt * ax
            speed(i, 2) = speed(i, 2) + dt * ay
            speed(i, 3) = speed(i, 3) + dt * az
        end do

        !$acc parallel loop collapse(2)
        do j = 1, 3
            do i = 1, bodies
                place(i, j) = place(i, j) + dt * speed(i, j)
            end do
        end do
    end do

    energy = 0
    !$acc parallel loop reduction(+:energy)
    do i = 1, bodies
        energy = energy + sum(speed(i, :)**2) / (2 * bodies)
    end do
    !$acc end data

    drift = maxval(abs(sum(speed, dim=1))) / bodies
    print '(a, es9.3, a, es9.3)', 'The kinetic energy rose to ', energy, ', and the momentum drifted by ', drift
    if (drift > 1d-12 .or. energy <= 0 .or. abs(energy - sum(speed**2) / (2 * bodies)) > 1d-12) error stop 'wrong result'
end program
