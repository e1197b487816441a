/** The state store: tickets, budgets and the undo journal, in SQL that every backend takes. */
@NullMarked
package dev.sluice.adapter.state.store;

import org.jspecify.annotations.NullMarked;
