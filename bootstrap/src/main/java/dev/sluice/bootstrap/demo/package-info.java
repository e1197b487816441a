/** A sample shop, and a tour of it. */
@NullMarked
package dev.sluice.bootstrap.demo;

import org.jspecify.annotations.NullMarked;
