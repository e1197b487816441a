/** Where the state store lives: how each database is opened and locked, and what its errors mean. */
@NullMarked
package dev.sluice.adapter.state.backend;

import org.jspecify.annotations.NullMarked;
