! Loops that draw Fortran's run-time library into the PTX.
program runtime
    use openacc
    implicit none
    integer, parameter :: n = 100
    real(8), allocatable :: a(:, :)
    real(8) :: norms(n)
    logical :: on_device
    integer :: i, j

    allocate (a(n, n))
    !$acc kernels copyout(a)
    do j = 1, n
        do i = 1, n
            a(i, j) = exp(-real(i, 8) / j)**(mod(i, 3))
        end do
    end do
    !$acc end kernels

    !$acc parallel loop copyin(a) copyout(norms)
    do j = 1, n
        norms(j) = norm2(a(:, j))
        if (norms(j) < 0) stop 2
    end do
    if (any(abs(norms - norm2(a, dim=1)) > 1d-12) .or. abs(a(2, 4) - exp(-1d0)) > 1d-12) error stop 'wrong result'

    !$acc parallel num_gangs(1) copyout(on_device)
    on_device = acc_on_device(acc_device_nvidia)
    !$acc end parallel
    if (.not. on_device) error stop 'it ran on the host'
end program
