#include "widen/vector.h"
VectorForm vector_form(Unit *u, const Cut *cut, const Layout *layout)
{
    (void)u, (void)cut, (void)layout;
    return (VectorForm){.note = "no vector form"};
}
