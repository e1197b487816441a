/** The console's routes, and what guards every request. The application decides who may see and do what. */
@NullMarked
package dev.sluice.adapter.web;

import org.jspecify.annotations.NullMarked;
